package manifest

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"github.com/joho/godotenv"
)

// files are claimed before the App exists, since GitHub gives its key only once
// and there must be a place for it by then.
type files struct{ key, env *os.File }

func reserve(dir string) (f files, err error) {
	if dir, err = filepath.Abs(dir); err != nil {
		return files{}, err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return files{}, fmt.Errorf("make the folder for the App's credentials: %w", err)
	}
	if f.key, err = claim(filepath.Join(dir, "prgenie-app.pem")); err != nil {
		return files{}, err
	}
	if f.env, err = claim(filepath.Join(dir, "prgenie-app.env")); err != nil {
		closeOrRemove(f.key)
		return files{}, err
	}
	return f, nil
}

func claim(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("%s exists and is never overwritten: move it away, or choose another folder", path)
	}
	return file, err
}

func (f files) save(host Host, created credentials) error {
	vars := map[string]string{
		"GH_HOST":                 host.Name,
		"GITHUB_APP_ID":           strconv.FormatInt(created.ID, 10),
		"GITHUB_PRIVATE_KEY_PATH": f.key.Name(),
	}
	if created.WebhookSecret != "" {
		vars["GITHUB_WEBHOOK_SECRET"] = created.WebhookSecret
	}
	if err := write(f.key, created.PEM); err != nil {
		return err
	}
	env, err := godotenv.Marshal(vars)
	if err != nil {
		return err
	}
	return write(f.env, env+"\n")
}

func write(file *os.File, text string) error {
	if _, err := file.WriteString(text); err != nil {
		return err
	}
	return file.Sync()
}

// release closes the files, and removes any that nothing was saved in.
func (f files) release() {
	closeOrRemove(f.key)
	closeOrRemove(f.env)
}

func closeOrRemove(file *os.File) {
	info, err := file.Stat()
	file.Close()
	if err == nil && info.Size() == 0 {
		os.Remove(file.Name())
	}
}
