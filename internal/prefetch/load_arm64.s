#include "textflag.h"

// func load(start unsafe.Pointer, size uintptr)
TEXT ·load(SB), NOSPLIT, $0-16
	MOVD start+0(FP), R0
	CBZ  R0, done
	MOVD size+8(FP), R1
	ADD  R0, R1   // the end
	AND  $-64, R0 // the first cache line

next:
	PRFM (R0), PLDL1KEEP
	ADD  $64, R0
	CMP  R1, R0
	BLO  next

done:
	RET
