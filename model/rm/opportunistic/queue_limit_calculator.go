package opportunistic

import "math"

// This file is Hadoop's QueueLimitCalculator, which has the nodes with unusually long queues shed their newest containers.

// meanAndDeviation describes the lengths of some queues, in whole containers.
func meanAndDeviation(nodes []rank) (mean, deviation int) {
	sum, squares := 0, 0
	for i := range nodes {
		sum += nodes[i].queued
	}
	mean = sum / len(nodes)
	for i := range nodes {
		distance := nodes[i].queued - mean
		squares += distance * distance
	}
	variance := float32(squares) / float32(len(nodes))
	return mean, int(math.Round(math.Sqrt(float64(variance))))
}

func (s *settings) queueLimit(mean, deviation int) int {
	threshold := int(float32(mean) + float32(s.deviations*float32(deviation)))
	return min(s.longest, max(s.shortest, threshold))
}
