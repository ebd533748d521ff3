# Joins the page into one file. tools/page runs this from the top of the source.
OUT = build-web
CLANG = clang
VERSION := $(shell sed -n 's/^AC_INIT(\[pixweft\], \[\(.*\)\])/\1/p' configure.ac)

SOURCES := cuda/absent.c $(filter-out src/base/quota.c src/base/threads.c, \
	$(shell find src/api src/base src/cpu src/options src/plan src/steps src/web -name '*.c' | sort))
OBJECTS = $(SOURCES:%.c=$(OUT)/%.o)
SCRIPTS = $(wildcard src/web/*/*.ts)

TARGET = --target=wasm32-wasi -msimd128 -mbulk-memory -mnontrapping-fptoint -msign-ext
# Where sizes have 32 bits, -Wconversion finds what is cut short.
WASM_CFLAGS = $(TARGET) -std=c11 -O2 -ffp-contract=off -fno-trapping-math -fvisibility=hidden \
	-Wall -Wextra -Wconversion -Wno-sign-conversion -Wno-missing-field-initializers \
	-Wno-pass-failed $(WERROR) \
	-D_GNU_SOURCE -D_WASI_EMULATED_GETPID -DPACKAGE_VERSION='"$(VERSION)"' \
	-Isrc/web/core -Iinclude -Isrc -I.

$(OUT)/pixweft.html: src/web/page.html $(addprefix $(OUT)/, \
		style.css page.js worker.js core.base64 sample.base64)
	sed $(foreach part,$(notdir $(filter-out $<,$^)),-e '/^ *@$(part)@$$/{r $(OUT)/$(part)' -e 'd}') \
		$< >$@

$(OUT)/%.js: src/web/%/main.ts $(SCRIPTS)
	esbuild --bundle --target=es2022 --log-level=warning --outfile=$@ $<

$(OUT)/style.css: $(wildcard src/web/style/*.css)
	esbuild --bundle --log-level=warning --outfile=$@ src/web/style/page.css

$(OUT)/core.base64: $(OUT)/core.wasm
	gzip --no-name --best <$< | base64 --wrap=0 >$@

$(OUT)/sample.base64: images/scene.png
	mkdir -p $(@D)
	gzip --no-name --best <$< | base64 --wrap=0 >$@

# With the stack first in memory, running past its end is a trap.
$(OUT)/core.wasm: $(OBJECTS)
	$(CLANG) $(TARGET) -nostartfiles -o $@ $^ -lwasi-emulated-getpid \
		-Wl,--no-entry,--strip-all,--stack-first,-z,stack-size=2097152,--max-memory=4294967296

$(OUT)/%.o: %.c src/web/page.mk
	mkdir -p $(@D)
	$(CLANG) $(WASM_CFLAGS) -MMD -MP -c -o $@ $<

-include $(OBJECTS:.o=.d)
.DELETE_ON_ERROR:
