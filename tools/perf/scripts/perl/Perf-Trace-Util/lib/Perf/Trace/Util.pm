# SPDX-License-Identifier: GPL-2.0
# Small helpers for times and for the terminal.
package Perf::Trace::Util;

use strict;
use warnings;
use Exporter 'import';

our $VERSION = '0.01';
our @EXPORT = qw(avg nsecs nsecs_secs nsecs_nsecs nsecs_str clear_term);
# Only on request, since a script written for perf may use such a name itself.
our @EXPORT_OK = qw(printable);
our %EXPORT_TAGS = (all => [@EXPORT, @EXPORT_OK]);

my $SECOND = 1_000_000_000;

sub avg { $_[0] / $_[1] }
sub nsecs { $_[0] * $SECOND + $_[1] }
sub nsecs_secs { $_[0] / $SECOND }
sub nsecs_nsecs { $_[0] % $SECOND }

sub nsecs_str {
	my ($time) = @_;
	use integer;
	return sprintf '%5u.%09u', $time / $SECOND, $time % $SECOND;
}

sub clear_term { print "\e[H\e[2J" }

# A name from a recording, with \xNN for whatever a terminal would act on.
sub printable {
	my ($text) = @_;
	my $is_utf8 = utf8::decode($text);
	my $unsafe = $is_utf8 ? qr/[[:cntrl:]]/u : qr/[^ -~]/;

	$text =~ s/($unsafe)/sprintf '\\x%02x', ord $1/ge;
	utf8::encode($text);
	return $text;
}

1;
