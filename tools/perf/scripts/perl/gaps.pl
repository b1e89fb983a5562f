# SPDX-License-Identifier: GPL-2.0
# description: Where each thread went without samples, asleep or waiting [MILLISECONDS, default 10]
use strict;
use warnings;

use Scalar::Util qw(looks_like_number);
use Perf::Trace::Context 'sample';
use Perf::Trace::Util 'printable';

my $milliseconds = shift // 10;
die "usage: gaps [MILLISECONDS]\n"
    if @ARGV || !looks_like_number($milliseconds) || !($milliseconds > 0);

my ($origin, %threads);

sub function_of {
	my ($sample) = @_;
	return printable($sample->{symbol} // '[unknown]');
}

sub process_event {
	my $sample = sample();
	my $thread = $threads{ $sample->{tid} } //=
	    { last => $sample, gaps => 0, total => 0, longest => 0 };
	my $gap = ($sample->{time} - $thread->{last}{time}) / 1e6;

	$origin //= $sample->{time};
	if ($gap >= $milliseconds) {
		$thread->{gaps}++;
		$thread->{total} += $gap;
		@$thread{qw(longest before after)} = ($gap, $thread->{last}, $sample)
		    if $gap > $thread->{longest};
	}
	$thread->{last} = $sample;
}

sub trace_end {
	my @tids = sort { $threads{$b}{total} <=> $threads{$a}{total} || $a <=> $b }
	    grep { $threads{$_}{gaps} } keys %threads;

	return print "No thread has a gap of $milliseconds ms or more.\n" unless @tids;
	printf "%-16s %8s %6s %10s %10s %9s  %s\n", 'Command', 'Tid', 'Gaps', 'Total ms',
	    'Longest ms', 'At second', 'Between';
	for my $tid (@tids) {
		my $thread = $threads{$tid};

		printf "%-16s %8d %6d %10.1f %10.1f %9.3f  %s -> %s\n",
		    printable($thread->{last}{comm}), $tid, @$thread{qw(gaps total longest)},
		    ($thread->{before}{time} - $origin) / 1e9, function_of($thread->{before}),
		    function_of($thread->{after});
	}
}
