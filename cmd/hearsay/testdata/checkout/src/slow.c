/* Stands for the many files that a patch does not touch, and that must not be compiled again. */
int untouched;
