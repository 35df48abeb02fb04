# Completes dexwright's commands in fish. Add to ~/.config/fish/config.fish:  dexwright completion fish | source

function __dexwright_answer
    set -l words (commandline -opc)
    set -l current (commandline -ct)
    set -l program (string replace -r '^~/' $HOME/ -- $words[1])
    type -q $program; or return
    set -e words[1]
    $program __complete $words ":$current" 2>/dev/null
end

function __dexwright_offers
    set -l answer (__dexwright_answer)
    set -e answer[1]
    string join \n -- $answer
end

complete -c dexwright -e
complete -c dexwright --no-files -a '(__dexwright_offers)'
complete -c dexwright --force-files -n 'contains -- files (__dexwright_answer)'
