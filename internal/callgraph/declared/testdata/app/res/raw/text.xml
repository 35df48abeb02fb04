<not.Compiled />
