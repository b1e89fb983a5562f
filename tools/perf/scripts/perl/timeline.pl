# SPDX-License-Identifier: GPL-2.0
# description: The hottest function in each interval of time [MILLISECONDS, default 100]
use strict;
use warnings;

use List::Util qw(reduce sum0);
use Scalar::Util qw(looks_like_number);
use Perf::Trace::Context 'sample';
use Perf::Trace::Util 'printable';

my $milliseconds = shift // 100;
die "usage: timeline [MILLISECONDS]\n"
    if @ARGV || !looks_like_number($milliseconds) || !($milliseconds >= 0.001);

# Periods of different events do not add up, so each event has rows of its own.
my ($origin, $interval, %samples, %periods);

sub print_interval {
	for my $event (sort keys %periods) {
		my $of = $periods{$event};
		my $hottest = reduce { $of->{$b} > $of->{$a} ? $b : $a } sort keys %$of;

		printf "%10.3f %8d %6.1f%%  %-16s %s\n", $interval * $milliseconds / 1000,
		    $samples{$event}, 100 * $of->{$hottest} / (sum0(values %$of) || 1),
		    printable($event), printable($hottest);
	}
	%samples = %periods = ();
}

sub trace_begin {
	printf "%10s %8s %7s  %-16s %s\n", 'Seconds', 'Samples', 'Share', 'Event', 'Hottest function';
}

sub process_event {
	my $sample = sample();
	my $now = int(($sample->{time} - ($origin //= $sample->{time})) / ($milliseconds * 1e6));
	my $function = $sample->{symbol} // "[unknown] in $sample->{dso}";

	print_interval() if $now != ($interval // $now);
	$interval = $now;
	$samples{ $sample->{event} }++;
	$periods{ $sample->{event} }{$function} += $sample->{period};
}

sub trace_end { print_interval() }
