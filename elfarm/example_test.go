package elfarm_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/dexwright/dexwright/elfarm"
)

func ExampleAnalyze() {
	data, err := os.ReadFile("testdata/libhello.so")
	if err != nil {
		log.Fatal(err)
	}
	result, err := elfarm.Analyze(context.Background(),
		[]elfarm.Library{{Name: "libhello.so", Data: data}},
		[]elfarm.Declaration{{Method: "Lcom/example/Hello;->greet()V"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, native := range result.Natives {
		fmt.Println(native.Method, "calls", native.JNI)
		for _, use := range native.Uses {
			fmt.Println(use.Function, use.Name)
		}
	}
	// Output:
	// Lcom/example/Hello;->greet()V calls [CallVoidMethod GetMethodID GetObjectClass NewStringUTF]
	// CallVoidMethod Lcom/example/Hello;->show(Ljava/lang/String;)V
	// GetMethodID Lcom/example/Hello;->show(Ljava/lang/String;)V
}
