# The C++ that only the JavaScript module needs.
web_describer = files('describe.cpp')
