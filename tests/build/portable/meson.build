project('app', 'c', default_options: ['werror=true'])
executable('app', 'main.c', link_with: shared_library('scale', 'scale.c', 'plain.c'))
