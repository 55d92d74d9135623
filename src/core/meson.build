# What every layer shares: errors, text, arithmetic, and what the generator hands to GL.
planning_sources += files('spelling.cpp', 'text.cpp')
