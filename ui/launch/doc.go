// Package launch opens the window, unless the program was built without one.
package launch
