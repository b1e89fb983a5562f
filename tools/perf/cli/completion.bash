# SPDX-License-Identifier: GPL-2.0
# Each _perfdelta_COMMAND fills `options`, from an option to its kind of value and the known words.
# shellcheck disable=SC2154 # completion.c defines _perfdelta_commands.

# _perfdelta_offer WORDS TYPED [PREFIX]
_perfdelta_offer() {
	mapfile -t COMPREPLY < <(compgen -W "$1" -P "${3-}" -- "$2")
}

# _perfdelta_offer_arguments COMMAND TYPED PREVIOUS
_perfdelta_offer_arguments() {
	local -A options=()
	local typed=$2 option=$3 kind words

	"_perfdelta_$1"
	# Bash makes three words of --name=value.
	[[ $option != = ]] || option=${COMP_WORDS[COMP_CWORD - 2]}
	read -r kind words <<<"${options[${option:-none}]-flag}"

	case $kind:$typed in
	flag:-* | optional:-*) _perfdelta_offer "--help ${!options[*]}" "$typed" ;;
	flag:* | file:*) compopt -o default ;;
	optional:*) compopt -o default && _perfdelta_offer "$words" "$typed" ;;
	folder:*) compopt -o dirnames ;;
	word:*) _perfdelta_offer "$words" "$typed" ;;
	list:*)
		compopt -o nospace
		_perfdelta_offer "$words" "${typed##*[,+-]}" "${typed%"${typed##*[,+-]}"}"
		;;
	esac
}

_perfdelta() {
	local command=${COMP_WORDS[1]-}

	if [[ ${1##*/} == perf-delta ]]; then
		_perfdelta_offer_arguments diff "$2" "$3"
	elif ((COMP_CWORD == 1)); then
		_perfdelta_offer "${_perfdelta_commands[*]} --completion --help --version" "$2"
	elif [[ $command == --completion ]]; then
		_perfdelta_offer 'bash zsh' "$2"
	elif [[ " ${_perfdelta_commands[*]} " == *" $command "* ]]; then
		_perfdelta_offer_arguments "$command" "$2" "$3"
	fi
}

complete -F _perfdelta perfdelta perf-delta
