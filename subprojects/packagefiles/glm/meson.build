project('glm', version: '1.0.1')

glm_dep = declare_dependency(include_directories: '.')
