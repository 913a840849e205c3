package web

import (
	"math"
	"math/cmplx"
)

// vector is a point or a direction. As a complex number, adding moves it and multiplying scales and turns it. The real
// part runs to the right, and the imaginary part downwards.
type vector = complex128

func scaled(p vector, factor float64) vector { return p * complex(factor, 0) }

// direction has length 1, even for the zero point.
func direction(p vector) vector { return cmplx.Rect(1, cmplx.Phase(p)) }

func distanceToSegment(p, from, to vector) float64 {
	along := real((p - from) / (to - from))
	return cmplx.Abs(p - from - scaled(to-from, min(1, max(0, along))))
}

func segmentsCross(a, b, c, d vector) bool {
	side := func(from, to, p vector) float64 { return imag((p - from) * cmplx.Conj(to-from)) }
	return side(a, b, c)*side(a, b, d) < 0 && side(c, d, a)*side(c, d, b) < 0
}

// rectangle is upright.
type rectangle struct{ left, top, right, bottom float64 }

func rectangleAround(centre vector, width, height float64) rectangle {
	return rectangle{real(centre) - width/2, imag(centre) - height/2, real(centre) + width/2, imag(centre) + height/2}
}

func boundsOf(points []vector) rectangle {
	bounds := rectangleAround(points[0], 0, 0)
	for _, p := range points {
		bounds = bounds.union(rectangleAround(p, 0, 0))
	}
	return bounds
}

func (r rectangle) width() float64  { return r.right - r.left }
func (r rectangle) height() float64 { return r.bottom - r.top }

func (r rectangle) union(other rectangle) rectangle {
	return rectangle{min(r.left, other.left), min(r.top, other.top), max(r.right, other.right), max(r.bottom, other.bottom)}
}

func (r rectangle) overlaps(other rectangle) bool {
	return r.left < other.right && other.left < r.right && r.top < other.bottom && other.top < r.bottom
}

func (r rectangle) contains(p vector) bool {
	return r.left < real(p) && real(p) < r.right && r.top < imag(p) && imag(p) < r.bottom
}

func (r rectangle) distanceTo(p vector) float64 {
	return math.Hypot(max(r.left-real(p), 0, real(p)-r.right), max(r.top-imag(p), 0, imag(p)-r.bottom))
}

// curve is a cubic Bézier curve: its start, two control points and its end.
type curve [4]vector

// at gives the start for 0, and the end for 1.
func (c curve) at(t float64) vector { return c.until(t)[3] }

// until is the part of the curve from its start to c.at(t).
func (c curve) until(t float64) curve {
	between := func(p, q vector) vector { return p + scaled(q-p, t) }
	first, second, third := between(c[0], c[1]), between(c[1], c[2]), between(c[2], c[3])
	early, late := between(first, second), between(second, third)
	return curve{c[0], first, early, between(early, late)}
}

func (c curve) reversed() curve { return curve{c[3], c[2], c[1], c[0]} }

// stoppedShort cuts off the end of the curve, from where it comes within the distance of its last point.
func (c curve) stoppedShort(distance float64) curve {
	outside, inside := 0.5, 1.0
	for range 12 {
		if middle := (outside + inside) / 2; cmplx.Abs(c.at(middle)-c[3]) > distance {
			outside = middle
		} else {
			inside = middle
		}
	}
	return c.until(outside)
}

// samples are points along the curve, close enough together to stand for it.
func (c curve) samples() []vector {
	points := make([]vector, 41)
	for i := range points {
		points[i] = c.at(float64(i) / float64(len(points)-1))
	}
	return points
}
