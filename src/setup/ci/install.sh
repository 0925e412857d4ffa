source="%source%"
revision="%revision%"
archives="%archives%"
x86_64="%x86_64%"
aarch64="%aarch64%"
: "${revision:?no version of git-oracle is pinned; run git oracle init --ci %forge% --source <URL>}"
case $(uname -sm) in
  "Linux x86_64") checksum=$x86_64 ;;
  "Linux aarch64") checksum=$aarch64 ;;
  *) checksum= ;;
esac
mkdir -p "$INSTALLED/bin"
if [ -n "$checksum" ]; then
  archive=$INSTALLED/archive.tar.gz
  curl --fail --silent --show-error --location --retry 3 --output "$archive" "$archives-$(uname -m)-unknown-linux-gnu.tar.gz"
  echo "$checksum  $archive" | sha256sum --check --quiet
  tar -xzf "$archive" -C "$INSTALLED/bin" --strip-components 1
elif [ "$(cat "$INSTALLED/revision" 2>/dev/null)" != "$revision" ]; then
  PATH=$PATH:$HOME/.cargo/bin
  if ! command -v cargo >/dev/null; then
    curl --proto '=https' --fail --silent --show-error https://sh.rustup.rs | sh -s -- -y --profile minimal
  fi
  cargo install --locked --force --root "$INSTALLED" --git "${GIT_ORACLE_SOURCE:-$source}" --rev "$revision" git-oracle
  echo "$revision" >"$INSTALLED/revision"
fi
