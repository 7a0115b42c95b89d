#!/usr/bin/env bash
# On a GitHub runner, puts the secrets into a new keychain, and tells the build's step to use them.
set -euo pipefail
if [ -z "${MACOS_CERTIFICATE:-}" ]; then
    echo "::notice::There is no MACOS_CERTIFICATE secret, so the app will be unsigned."
    exit 0
fi

keychain=$RUNNER_TEMP/signing.keychain-db
certificate=$RUNNER_TEMP/certificate.p12
password=$(uuidgen)
trap 'rm -f "$certificate"' EXIT
base64 --decode <<<"$MACOS_CERTIFICATE" >"$certificate"
security create-keychain -p "$password" "$keychain"
security set-keychain-settings -t 7200 "$keychain"
security unlock-keychain -p "$password" "$keychain"
security import "$certificate" -k "$keychain" -P "$MACOS_CERTIFICATE_PASSWORD" -T /usr/bin/codesign
security set-key-partition-list -S apple-tool:,apple: -k "$password" "$keychain" >/dev/null
security list-keychains -d user -s "$keychain" login.keychain-db

identities=$(security find-identity -v -p codesigning "$keychain")
identity=$(awk '/Developer ID Application/ { print $2; exit }' <<<"$identities")
echo "EARMARK_SIGNING_IDENTITY=${identity:?the certificate is no valid Developer ID Application}" >>"$GITHUB_ENV"

if [ -n "${APPLE_ID:-}" ]; then
    xcrun notarytool store-credentials earmark --keychain "$keychain" \
        --apple-id "$APPLE_ID" --team-id "$APPLE_TEAM_ID" --password "$APPLE_APP_PASSWORD"
    printf '%s\n' EARMARK_NOTARY_PROFILE=earmark "EARMARK_NOTARY_KEYCHAIN=$keychain" >>"$GITHUB_ENV"
fi
