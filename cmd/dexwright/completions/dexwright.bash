# Completes dexwright's commands in bash. Add to ~/.bashrc:  eval "$(dexwright completion bash)"

_dexwright() {
	local words=() word i
	# bash splits --flag=value into three words.
	for ((i = 1; i < COMP_CWORD; i++)); do
		[[ ${COMP_WORDS[i]} == = ]] || words+=("${COMP_WORDS[i]}")
	done
	COMPREPLY=()
	{
		read -r word && [[ $word == words ]] || return 0
		# The bash of macOS has no compopt, and so falls back on files.
		compopt +o default 2>/dev/null
		while IFS=$'\t' read -r word _; do COMPREPLY+=("$word"); done
	} <<<"$("${1/#\~\//$HOME/}" __complete ${words[@]+"${words[@]}"} ":$2" 2>/dev/null)"
}

complete -o default -F _dexwright dexwright
