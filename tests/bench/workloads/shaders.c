/* The peer's shaders, which the build compiles from shaders/. */
#include "workload.h"

#include "add.spirv.h"
#include "fft_stage.spirv.h"
#include "histogram.spirv.h"
#include "math.spirv.h"
#include "matmul.spirv.h"
#include "scan.spirv.h"
#include "sum.spirv.h"

const Shader add_shader = {add_spirv, sizeof add_spirv};
const Shader fft_stage_shader = {fft_stage_spirv, sizeof fft_stage_spirv};
const Shader histogram_shader = {histogram_spirv, sizeof histogram_spirv};
const Shader math_shader = {math_spirv, sizeof math_spirv};
const Shader matmul_shader = {matmul_spirv, sizeof matmul_spirv};
const Shader scan_shader = {scan_spirv, sizeof scan_spirv};
const Shader sum_shader = {sum_spirv, sizeof sum_spirv};
