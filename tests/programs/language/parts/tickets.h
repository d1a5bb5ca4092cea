/* It has no include guard, on purpose. */
static int next_ticket(void) {
    static int issued = 40;
    return ++issued;
}
