# SPDX-License-Identifier: GPL-2.0

_perfdelta() {
	local curcontext=$curcontext state state_descr line expl
	local -A opt_args

	if [[ $service == perf-delta ]]; then
		_perfdelta_diff
		return
	fi
	_arguments -C -A '-*' \
		'(- : *)'{-h,--help}'[list the commands]' \
		'(- : *)--version[show the version and the optional features]' \
		'(- : *)--completion[print this script]:shell:(bash zsh)' \
		':command: _describe command _perfdelta_commands' \
		'*::argument:->arguments' && return
	[[ $state == arguments ]] && (($+functions[_perfdelta_$words[1]])) && _perfdelta_$words[1]
}

# The file is either loaded from $fpath, as the body of its function, or sourced.
if [[ $funcstack[1] == _perfdelta && $zsh_eval_context[-1] == loadautofunc ]]; then
	_perfdelta "$@"
else
	compdef _perfdelta perfdelta perf-delta
fi
