# A clone of its own knows the default branch, has no branch of the store checked out, and pushes with this token alone.
: "${GIT_ORACLE_TOKEN:?this job has no token; git oracle bridge --check says where to set it}"
# shellcheck disable=SC2016
helper='!f() { echo username=x-access-token; echo "password=$GIT_ORACLE_TOKEN"; }; f'
clone=$(mktemp -d)
git clone --quiet --no-checkout --config credential.helper= --config credential.helper="$helper" "%url%.git" "$clone"
cd "$clone"
git config oracle.branch %shell_branch%
git config user.name git-oracle
git config user.email %bot%
