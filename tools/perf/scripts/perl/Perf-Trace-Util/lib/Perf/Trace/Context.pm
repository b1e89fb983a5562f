# SPDX-License-Identifier: GPL-2.0
# Questions about the sample at hand. perfdelta itself defines the subs: see perfdelta-perl(7).
package Perf::Trace::Context;

use strict;
use warnings;
use Exporter 'import';

our $VERSION = '0.01';
our @EXPORT = qw(common_pc common_flags common_lock_depth);
# Only on request, since a script written for perf may use such a name itself.
our @EXPORT_OK = qw(sample sample_stack);
our %EXPORT_TAGS = (all => [@EXPORT, @EXPORT_OK]);

1;
