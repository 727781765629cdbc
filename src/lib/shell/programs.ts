// Tells a command from prose: "never use sed" names a program, and "never use mocks" does not.

import { wordSet } from "../text.ts";

const PROGRAMS =
  wordSet(`npm npx pnpm pnpx yarn bun bunx deno node nvm tsc tsx ts-node jest vitest mocha eslint prettier biome webpack
    vite turbo nx lerna prisma drizzle-kit knex sequelize playwright cypress vercel netlify wrangler supabase firebase
    python python2 python3 pip pip3 pipx pipenv uv uvx poetry pdm conda mamba pytest tox ruff flake8 pylint mypy alembic
    twine django-admin virtualenv cargo rustup gofmt golangci-lint mvn gradle gradlew dotnet rails rake bundler composer
    php git gh glab svn docker docker-compose podman kubectl helm terraform tofu pulumi ansible aws gcloud az heroku
    flyctl brew apt apt-get yum dnf pacman sudo su ssh scp rsync curl wget systemctl crontab psql mysql sqlite3
    redis-cli mongosh rm rmdir mv cp dd chmod chown kill pkill killall grep egrep rg ag ack fd sed awk perl jq cat ls cd
    xargs vim nano tmux cmake bazel xcodebuild mise`);

/** Programs whose names are also everyday words, or words of programming languages. */
const AMBIGUOUS = wordSet("make just go find sleep echo eval head tail touch less black next mix bundle gem fly");

/** A call of one of the project's own tasks, such as `npm run build` or `make test`. The group is the task's name. */
export const TASK_CALL = /\b(?:npm|pnpm|yarn|bun|make|just|task|mise)(?: run)? ([\w:-]+)/g;

export const isKnownProgram = (word: string): boolean => PROGRAMS.has(word);
export const isAmbiguousProgram = (word: string): boolean => AMBIGUOUS.has(word);
export const isScript = (word: string): boolean => /^\.\/.|^bin\/.|\.sh$/.test(word);
export const isFlag = (word: string): boolean => /^--?[a-z]/i.test(word);
