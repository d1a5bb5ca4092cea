/* The peer's shaders, which the build compiles from shaders/. */
#include "workload.h"

#include "all.spirv.h"

#define DEFINE_SHADER(name) const Shader name##_shader = {name##_spirv, sizeof name##_spirv};
SHADERS(DEFINE_SHADER)
