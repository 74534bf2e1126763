#include "textflag.h"

// func load(start unsafe.Pointer, size uintptr)
TEXT ·load(SB), NOSPLIT, $0-16
	MOVQ  start+0(FP), AX
	TESTQ AX, AX
	JZ    done
	MOVQ  size+8(FP), BX
	ADDQ  AX, BX   // the end
	ANDQ  $-64, AX // the first cache line

next:
	PREFETCHT0 (AX)
	ADDQ       $64, AX
	CMPQ       AX, BX
	JB         next

done:
	RET
