include Makefile.global

all: src/brake.so src/slow.o

# Like PostgreSQL's, this notices a changed header only with --enable-depend.
%.o: %.c
	$(CC) $(CFLAGS) -fPIC $(if $(depend),-MMD) -I$(shell $(server)/bin/pg_config --includedir-server) -c -o $@ $<
-include src/*.d

src/brake.so: src/brake.o
	$(CC) -shared -o $@ $<

install: all
	mkdir -p $(prefix)/bin $(prefix)/lib
	cp src/brake.so $(prefix)/lib
	ln -s $(server)/bin/initdb $(server)/bin/pgbench $(server)/bin/psql $(prefix)/bin
	printf '#!/bin/sh\nexec %s/bin/postgres "$$@" -c shared_preload_libraries=%s/lib/brake.so\n' $(server) $(prefix) >$(prefix)/bin/postgres
	chmod +x $(prefix)/bin/postgres
