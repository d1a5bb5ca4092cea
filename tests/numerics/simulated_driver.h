/* Included before each file of the device library: a driver that can be made as inexact as Vulkan allows. */
#ifndef SIMULATED_DRIVER_H
#define SIMULATED_DRIVER_H

#define KILN_SIMULATED_DRIVER

extern _Bool simulated_driver_is_exact;
float simulated_divide_f32(float a, float b);
double simulated_divide_f64(double a, double b);
float simulated_multiply_add_f32(float a, float b, float c);
double simulated_multiply_add_f64(double a, double b, double c);
float simulated_sqrt_f32(float x);
double simulated_sqrt_f64(double x);

#define driver_is_exact() simulated_driver_is_exact
#define multiply_add(a, b, c)                                                                                          \
    _Generic((real)0, float: simulated_multiply_add_f32, double: simulated_multiply_add_f64)(a, b, c)
#define driver_divide(a, b) _Generic((real)0, float: simulated_divide_f32, double: simulated_divide_f64)(a, b)
#define driver_sqrt(x) _Generic((real)0, float: simulated_sqrt_f32, double: simulated_sqrt_f64)(x)

#endif
