# Makes the passwords of PostgreSQL and Redis at first start, and keeps them ever after.
set -eu
cd "$1"
umask 022  # the three users differ; each service mounts only its own folder

put() {
  cat >"$1.new"
  sync "$1.new"
  mv "$1.new" "$1"
}

for server in postgres redis; do
  if [ ! -s $server/password ]; then
    password=$(od -An -N32 -tx1 /dev/urandom | tr -d ' \n')
    [ ${#password} = 64 ]
    echo "$password" | put $server/password
  fi
done
echo "requirepass $(cat redis/password)" | put redis/redis.conf
echo "postgresql://readtrace:$(cat postgres/password)@postgres:5432/readtrace" | put readtrace/READTRACE_DATABASE_URL
echo "redis://:$(cat redis/password)@redis:6379" | put readtrace/READTRACE_BROKER_URL
