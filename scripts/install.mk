# SPDX-License-Identifier: GPL-2.0
# Installing and packaging. See Documentation/installing.adoc.

prefix = $(or $(PREFIX),/usr/local)
exec_prefix = $(prefix)
bindir = $(exec_prefix)/bin
libdir = $(exec_prefix)/lib
datarootdir = $(prefix)/share
datadir = $(datarootdir)
mandir = $(datarootdir)/man
docdir = $(datarootdir)/doc/perfdelta
bashdir = $(datadir)/bash-completion/completions
zshdir = $(datadir)/zsh/site-functions

FOLDERS := bindir libdir datadir mandir docdir bashdir zshdir
COMPLETIONS := $(O)/completion/bash $(O)/completion/zsh
NO_ASCIIDOCTOR := $(shell scripts/deps missing doc)
BUILT_MANUALS := $(if $(NO_ASCIIDOCTOR),,$(MANUALS))
RELEASE := perfdelta-$(VERSION)
TARBALL := $(O)/$(RELEASE).tar.gz

# For a make of another copy of the sources, which must not build in this one's folder.
AFRESH := env -u MAKEFLAGS -u O
quote = '$(subst ','\'',$(1))'
# $(call installer,ACTION,PLUGINS,MANUALS)
installer = $(foreach v,DESTDIR O $(FOLDERS),$v=$(call quote,$($v))) \
	plugins='$(notdir $(2))' manuals='$(notdir $(3))' scripts/install $(1)

.PHONY: installable install uninstall dist deb distcheck

installable: all $(COMPLETIONS) $(BUILT_MANUALS)

# So that the tests which install have nothing left to build.
test: installable

$(COMPLETIONS): $(O)/perfdelta
	$(call announce,GEN)
	$< --completion $(@F) >$@

install: installable
	$(call installer,install,$(PLUGINS),$(BUILT_MANUALS))
	@$(if $(NO_ASCIIDOCTOR),echo 'note: left out the manual pages: install asciidoctor' >&2)

uninstall:
	$(call installer,uninstall,$(foreach f,$(FEATURES),$($f.plugin)),$(MANUALS))

dist: $(TARBALL)

$(TARBALL): FORCE
	$(call announce,TAR)
	scripts/dist $(RELEASE) $(O) >$@

# From the tarball, since Debian's tools write into the sources and beside them.
deb: $(TARBALL)
	$(RM) -r $(O)/deb
	mkdir $(O)/deb
	tar -xf $< -C $(O)/deb
	cd $(O)/deb/$(RELEASE) && $(AFRESH) dpkg-buildpackage --build=binary --no-sign
	ls $(O)/deb/*.deb

distcheck: $(TARBALL)
	$(AFRESH) scripts/distcheck $< $(or $(CHECKS),tarball clone)
