package checked

// ParserVersion is stored with a warehouse's rows. Raise it in a release that reads or judges any mail differently.
const ParserVersion = 3
