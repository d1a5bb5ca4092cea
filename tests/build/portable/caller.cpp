// kiln.h and a marked prototype, from C++.
#include <kiln.h>

extern "C" {
#include "kernels.h"
}

#include <cstdio>
#include <vector>

int main() {
    std::vector<int> x(1000, 10);
    kiln_float3 unit = {1, 0, 0};
    kiln_keep(x.data(), x.size() * sizeof(int));
    kiln_status status = KILN_LAUNCH(scale(1000, x.data()));
    kiln_release(x.data());
    std::printf("%d\n", x[3] * static_cast<int>(kiln_float3_dot(unit, unit)));
    return status;
}
