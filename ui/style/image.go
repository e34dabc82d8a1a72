package style

import (
	"errors"
	"image"
	_ "image/gif" // the formats that ReadImage takes
	_ "image/jpeg"
	_ "image/png"
	"io"

	_ "golang.org/x/image/bmp"
	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp"
)

const (
	maxPixels    = 64 << 20
	maxImageSide = 1600
)

// ReadImage decodes a picture, shrunk if it is larger than a view has use for.
func ReadImage(file io.ReadSeeker) (image.Image, error) {
	size, _, err := image.DecodeConfig(file)
	if err != nil {
		return nil, err
	}
	if size.Width*size.Height > maxPixels {
		return nil, errors.New("the image has more than 64 million pixels")
	}
	if _, err := file.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	decoded, _, err := image.Decode(file)
	if err != nil {
		return nil, err
	}
	side := max(size.Width, size.Height, maxImageSide)
	scaled := image.NewRGBA(image.Rect(0, 0, max(1, size.Width*maxImageSide/side), max(1, size.Height*maxImageSide/side)))
	draw.ApproxBiLinear.Scale(scaled, scaled.Bounds(), decoded, decoded.Bounds(), draw.Src, nil)
	return scaled, nil
}
