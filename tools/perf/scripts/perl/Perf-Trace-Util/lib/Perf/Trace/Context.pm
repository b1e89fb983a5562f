# SPDX-License-Identifier: GPL-2.0
# Questions about the sample at hand. perfdelta itself defines the subs: see perfdelta-script(1).
package Perf::Trace::Context;

use strict;
use warnings;
use Exporter 'import';

our $VERSION = '0.01';
our @EXPORT = qw(common_pc common_flags common_lock_depth sample sample_stack);
our %EXPORT_TAGS = (all => \@EXPORT);

1;
