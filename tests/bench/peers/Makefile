# Builds the benchmark's optional peers as modules: make -C THIS_FOLDER OUT=FOLDER [NAME...]
# `all` leaves out those whose compiler or library is missing. They are built for this machine's processor.

OUT ?= .
ISPC ?= ispc
NVCC ?= nvcc

has_program = $(shell command -v $(1))
has_package = $(shell pkg-config --exists $(1) 2>/dev/null && echo yes)

found := plain openmp
found += $(if $(call has_program,$(ISPC)),ispc)
found += $(if $(call has_package,OpenCL),opencl)
found += $(if $(and $(call has_program,$(NVCC)),$(call has_program,nvidia-smi)),cuda)
found += $(if $(call has_package,openblas),openblas)
found += $(if $(call has_package,fftw3f),fftw)

.PHONY: all plain openmp ispc opencl openblas fftw cuda
all: $(found)
plain openmp ispc opencl openblas fftw cuda: %: $(OUT)/%.so

headers := peer.h ../workloads/workload.h ../kernels/calls.h ../kernels/kernels.h Makefile
functions := on_host.c ../kernels/calls.c
kernels := ../kernels/streaming.c ../kernels/dense.c ../kernels/neighbours.c
includes := -I.. -I../../../include -I../../../samples
module = mkdir -p $(OUT) && $(CC) -shared -fPIC -Wl,-Bsymbolic -Wall -Wextra $(includes) -o $@ $(filter %.c %.o,$^)
with_flags = $(1) '-DBUILT_WITH="$(shell $(CC) --version | head -n 1), $(1)"'

$(OUT)/plain.so: $(functions) $(kernels) $(headers)
	$(module) $(call with_flags,-O2) -fno-semantic-interposition -lm

$(OUT)/openmp.so: $(functions) $(kernels) $(headers)
	$(module) $(call with_flags,-O3 -march=native -fopenmp) -DBENCH_WITH_OPENMP -lm

# Twice the native width keeps two vectors in flight, which is the usual advice before AVX-512.
ispc_target = $(shell if grep -qw avx512bw /proc/cpuinfo; then echo --target=avx512skx-i32x16; \
                      elif grep -qw avx2 /proc/cpuinfo; then echo --target=avx2-i32x16; fi)
ispc_version = $(shell $(ISPC) --version | grep -oE -m 1 '[0-9]+(\.[0-9]+)+' | head -n 1)

$(OUT)/kernels.ispc.o: kernels.ispc Makefile
	mkdir -p $(OUT) && $(ISPC) -O3 --pic --wno-perf $(ispc_target) $< -o $@

$(OUT)/ispc.so: $(functions) ispc_tasks.c $(OUT)/kernels.ispc.o $(headers)
	$(module) -O2 -fopenmp '-DBUILT_WITH="ISPC $(ispc_version) $(ispc_target)"'

$(OUT)/openblas.so: openblas.c $(headers)
	$(module) -O2 $(shell pkg-config --cflags --libs openblas)

$(OUT)/fftw.so: fftw.c $(headers)
	$(module) -O2 -fopenmp '-DWISDOM_FILE="$(abspath $(OUT))/fftw.wisdom"' -lfftw3f_omp $(shell pkg-config --cflags --libs fftw3f)

$(OUT)/opencl.so: opencl.c kernels.cl ../../../samples/support/common.c $(headers)
	$(module) -O2 '-DPROGRAM_FILE="$(abspath kernels.cl)"' $(shell pkg-config --cflags --libs OpenCL)

CUDA_ARCH ?= native
$(OUT)/cuda.so: cuda.cu cuda_kernels.cuh $(headers)
	mkdir -p $(OUT) && $(NVCC) -O3 -std=c++17 -arch=$(CUDA_ARCH) -shared -Xcompiler -fPIC $(includes) $< -o $@
