/* Sets aside the program's macros that are named like a parameter, variable or member in Kiln's headers, as with
 * -Dc=299792458. kiln.h brings them back with KILN_RESTORE_MACROS. */
#ifndef KILN_HIDE_MACROS_H
#define KILN_HIDE_MACROS_H

/* clang-format off */
#define KILN_PLAIN_NAMES(F) \
    F(a) F(allocations) F(angle) F(aspect) F(axis) F(b) F(bits) F(bottom) F(bounded) F(bytes) F(c) F(call) \
    F(channel) F(channels) F(column) F(compute_ms) F(count) F(d) F(depth) F(device) F(done) F(down_bytes) \
    F(download_ms) F(edge) F(eta) F(event) F(eye) F(file) F(first) F(focal) F(folded) F(groups) F(h) F(handler) \
    F(high) F(high_key) F(i) F(id) F(infinity) F(j) F(k) F(kernels) F(key) F(key_sides) F(key_size) F(keys) F(kind) \
    F(left) F(limit) F(line) F(low) F(low_key) F(m) F(message) F(n) F(name) F(narrow) F(next) F(on) F(one) \
    F(options) F(pass) F(peak_bytes) F(period) F(pipelines) F(pixels) F(place) F(pointer) F(position) F(progress) \
    F(q) F(r) F(rest) F(right) F(rng) F(row) F(s) F(second) F(seed) F(setting) F(setup_ms) F(shift) F(side) F(sign) \
    F(size) F(spare) F(spelled) F(stats) F(status) F(stream) F(sum) F(t) F(target) F(threads) F(top) F(total) \
    F(total_ms) F(u) F(up) F(up_bytes) F(upload_ms) F(user) F(v) F(value_sides) F(value_size) F(values) F(version) \
    F(vertical_angle) F(w) F(x) F(xw) F(xy) F(xz) F(y) F(yw) F(yz) F(z) F(z_far) F(z_near) F(zw)
/* clang-format on */

#define KILN_PRAGMA(text) _Pragma(#text)
#define KILN_PUSH_MACRO(word) KILN_PRAGMA(push_macro(#word))
#define KILN_POP_MACRO(word) KILN_PRAGMA(pop_macro(#word))
#define KILN_RESTORE_MACROS KILN_PLAIN_NAMES(KILN_POP_MACRO)

KILN_PLAIN_NAMES(KILN_PUSH_MACRO)
#undef a
#undef allocations
#undef angle
#undef aspect
#undef axis
#undef b
#undef bits
#undef bottom
#undef bounded
#undef bytes
#undef c
#undef call
#undef channel
#undef channels
#undef column
#undef compute_ms
#undef count
#undef d
#undef depth
#undef device
#undef done
#undef down_bytes
#undef download_ms
#undef edge
#undef eta
#undef event
#undef eye
#undef file
#undef first
#undef focal
#undef folded
#undef groups
#undef h
#undef handler
#undef high
#undef high_key
#undef i
#undef id
#undef infinity
#undef j
#undef k
#undef kernels
#undef key
#undef key_sides
#undef key_size
#undef keys
#undef kind
#undef left
#undef limit
#undef line
#undef low
#undef low_key
#undef m
#undef message
#undef n
#undef name
#undef narrow
#undef next
#undef on
#undef one
#undef options
#undef pass
#undef peak_bytes
#undef period
#undef pipelines
#undef pixels
#undef place
#undef pointer
#undef position
#undef progress
#undef q
#undef r
#undef rest
#undef right
#undef rng
#undef row
#undef s
#undef second
#undef seed
#undef setting
#undef setup_ms
#undef shift
#undef side
#undef sign
#undef size
#undef spare
#undef spelled
#undef stats
#undef status
#undef stream
#undef sum
#undef t
#undef target
#undef threads
#undef top
#undef total
#undef total_ms
#undef u
#undef up
#undef up_bytes
#undef upload_ms
#undef user
#undef v
#undef value_sides
#undef value_size
#undef values
#undef version
#undef vertical_angle
#undef w
#undef x
#undef xw
#undef xy
#undef xz
#undef y
#undef yw
#undef yz
#undef z
#undef z_far
#undef z_near
#undef zw

#endif
