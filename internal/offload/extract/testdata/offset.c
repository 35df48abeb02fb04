int offset(void) { return 40; }
