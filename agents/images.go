package agents

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const maxImageBytes = 20 << 20

// imagePaths returns the request's images as absolute paths.
func (c *call) imagePaths() []string {
	paths := slices.Clone(c.Images)
	for i, path := range paths {
		if !filepath.IsAbs(path) {
			paths[i] = filepath.Join(c.Dir, path)
		}
	}
	return paths
}

// withImages names the images after a prompt, for an agent that can open files.
func (c *call) withImages(prompt string) string {
	if len(c.Images) == 0 || len(c.refused) > 0 {
		return prompt
	}
	prompt += "\n\nLook at these images:"
	for _, path := range c.imagePaths() {
		prompt += "\n" + path
	}
	return prompt
}

// imageURL refuses a link, which a candidate could have aimed at one of the user's pictures.
func (c *call) imageURL(path string) (string, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() || info.Size() > maxImageBytes {
		return "", fmt.Errorf("it must be an ordinary file of at most %d MiB", maxImageBytes>>20)
	}
	read := os.ReadFile
	if inside, found := strings.CutPrefix(path, c.Dir+"/"); found {
		root, err := os.OpenRoot(c.Dir)
		if err != nil {
			return "", err
		}
		defer root.Close()
		path, read = inside, root.ReadFile
	}
	data, err := read(path)
	if err != nil {
		return "", err
	}
	kind := http.DetectContentType(data)
	if !slices.Contains([]string{"image/png", "image/jpeg", "image/gif", "image/webp"}, kind) {
		return "", errors.New("it is not a PNG, JPEG, GIF or WebP image")
	}
	return "data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(data), nil
}
