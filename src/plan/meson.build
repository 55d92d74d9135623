# The types of a plan, and the models of its cost and its precision.
planning_sources += files(
  'accumulator.cpp',
  'cost_model.cpp',
  'kernel.cpp',
  'plan.cpp',
  'precision.cpp',
  'teams.cpp',
)
