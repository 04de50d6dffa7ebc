import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export interface SelfSigned {
  certFile: string;
  keyFile: string;
  /** The certificate itself, for a client to trust. */
  ca: string;
  remove(): void;
}

/** A short-lived certificate for `names`. Needs the openssl command. */
export function selfSignedCertificate(names = 'DNS:localhost,IP:127.0.0.1'): SelfSigned {
  const dir = mkdtempSync(join(tmpdir(), 'pipewatch-tls-'));
  const [certFile, keyFile] = [join(dir, 'cert.pem'), join(dir, 'key.pem')];
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2 -subj /CN=localhost';
  // Some TLS libraries refuse a server certificate that is also an authority.
  const extensions = [`subjectAltName=${names}`, 'basicConstraints=critical,CA:FALSE'];
  execFileSync(
    'openssl',
    [
      ...request.split(' '),
      ...extensions.flatMap((each) => ['-addext', each]),
      '-out',
      certFile,
      '-keyout',
      keyFile,
    ],
    {
      stdio: 'pipe',
    },
  );
  return {
    certFile,
    keyFile,
    ca: readFileSync(certFile, 'utf8'),
    remove: () => rmSync(dir, { recursive: true }),
  };
}
