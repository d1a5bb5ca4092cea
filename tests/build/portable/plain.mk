CFLAGS = -O1 -Wall -Werror -MMD -MP

app: main.o libscale.a
	$(CC) $^ -o $@

libscale.a: scale.o plain.o
	$(AR) rcs $@ $^

-include $(wildcard *.d)
