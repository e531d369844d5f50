language: typescript
app: node --require tsx/cjs examples/platform/main.ts
output: examples/platform/dist
