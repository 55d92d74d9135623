# The backend and its operators, which bring plans, programs and the device together.
foreach part : ['backend', 'tensors', 'jobs', 'pipelines', 'calls']
  subdir(part)
endforeach
