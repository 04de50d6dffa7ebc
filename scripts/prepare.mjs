import { execSync } from 'node:child_process';

// `npm install git+…` packs the repository's root, which has to be built first. The workspace itself runs
// from source, so pnpm has nothing to prepare.
if (!process.env.npm_config_user_agent?.startsWith('pnpm')) {
  for (const name of ['client', 'engine']) {
    execSync('npm run build', { cwd: `packages/${name}`, stdio: 'inherit' });
  }
}
