# The ways to take a box of elements to one result, each as a chain of passes.
planning_sources += files(
  'bands.cpp',
  'bins.cpp',
  'chain.cpp',
  'disk.cpp',
  'factoring.cpp',
  'pooling.cpp',
  'ranks.cpp',
  'top_k.cpp',
  'tree.cpp',
  'windows.cpp',
)
