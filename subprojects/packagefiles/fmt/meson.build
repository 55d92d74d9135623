project('fmt', version: '11.1.4')

fmt_dep = declare_dependency(include_directories: 'include')
