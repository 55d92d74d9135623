# The C++ that only the JavaScript module needs.
web_describer = files('describe.cpp')
web_spelling = files('spelling.cpp')
