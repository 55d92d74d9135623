# The types of a plan, and the models of its cost and its precision.
planning_sources += files(
  'blends.cpp',
  'cost_model.cpp',
  'kernel.cpp',
  'pass.cpp',
  'plan.cpp',
  'precision.cpp',
  'teams.cpp',
)
