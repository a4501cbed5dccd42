package sample.data;

public interface Categories extends ReadOnly<Category> {}
