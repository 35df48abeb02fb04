package reader;

public class App extends android.app.Application {}
