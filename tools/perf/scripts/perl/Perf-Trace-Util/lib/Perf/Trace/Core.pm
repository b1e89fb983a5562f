# SPDX-License-Identifier: GPL-2.0
# Names for the values of tracepoint fields. perfdelta calls the define_* subs that a script has
# imported from here before the first sample of each tracepoint.
package Perf::Trace::Core;

use strict;
use warnings;
use Exporter 'import';

our $VERSION = '0.01';
our @EXPORT = qw(
	define_flag_field define_flag_value flag_str dump_flag_fields trace_flag_str
	define_symbolic_field define_symbolic_value symbol_str dump_symbolic_fields
);
our %EXPORT_TAGS = (all => \@EXPORT);

# {EVENT}{FIELD} is { names => { VALUE => NAME }, delimiter => TEXT }.
my (%flags, %symbols);

my %COMMON_FLAGS = (
	0 => 'NONE', 1 => 'IRQS_OFF', 2 => 'IRQS_NOSUPPORT', 4 => 'NEED_RESCHED',
	8 => 'HARDIRQ', 16 => 'SOFTIRQ',
);

sub define_flag_field {
	my ($event, $field, $delimiter) = @_;
	$flags{$event}{$field}{delimiter} = $delimiter;
}

sub define_flag_value {
	my ($event, $field, $value, $name) = @_;
	$flags{$event}{$field}{names}{$value} = $name;
}

sub define_symbolic_field {
	my ($event, $field) = @_;
	$symbols{$event}{$field} //= {};
}

sub define_symbolic_value {
	my ($event, $field, $value, $name) = @_;
	$symbols{$event}{$field}{names}{$value} = $name;
}

sub values_of {
	my ($names) = @_;
	return sort { $a <=> $b } keys %{ $names // {} };
}

# Smaller masks take their bits first, as in perf. undef if no bit has a name.
sub name_bits {
	my ($names, $delimiter, $bits) = @_;
	my @found;

	return $names->{0} unless $bits;
	for my $mask (map { $_ + 0 } values_of($names)) {
		next if !$mask || ($bits & $mask) != $mask;
		push @found, $names->{$mask};
		$bits &= ~$mask;
	}
	return @found ? join($delimiter ? " $delimiter " : '', @found) : undef;
}

sub flag_str {
	my ($event, $field, $bits) = @_;
	my $known = $flags{$event}{$field} // {};
	return name_bits($known->{names}, $known->{delimiter}, $bits);
}

sub trace_flag_str {
	my ($bits) = @_;
	return name_bits(\%COMMON_FLAGS, '|', $bits);
}

sub symbol_str {
	my ($event, $field, $value) = @_;
	my $known = $symbols{$event}{$field} // {};
	return $known->{names}{$value};
}

sub dump_table {
	my ($table) = @_;

	for my $event (sort keys %$table) {
		print "event $event:\n";
		for my $field (sort keys %{ $table->{$event} }) {
			my ($names, $delimiter) = @{ $table->{$event}{$field} }{qw(names delimiter)};

			print "    field: $field:\n";
			print "        delim: $delimiter\n" if defined $delimiter;
			print "        value $_: $names->{$_}\n" for values_of($names);
		}
	}
}

sub dump_flag_fields { dump_table(\%flags) }
sub dump_symbolic_fields { dump_table(\%symbols) }

1;
